"""Reports: the tables and plots that the terminal, Markdown and HTML all show."""
