"""Screens to try the page on, and getting about in it."""

from urllib.parse import urljoin

PHONE, DESK = {"width": 375, "height": 740}, {"width": 1280, "height": 860}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def go_to(page, path):
    page.goto(urljoin(page.url, path))
