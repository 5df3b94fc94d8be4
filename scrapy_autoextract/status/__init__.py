"""Shows the health of each start URL: as a web page, or as a table in the terminal."""
