"""The table in a browser: pages rendered on the server, and one small script."""
