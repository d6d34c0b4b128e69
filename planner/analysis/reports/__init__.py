"""A result as headings and tables, which the terminal, the page and the spreadsheet each show in their own way."""
