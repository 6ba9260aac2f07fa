"""Running a Jinja template as data: its source, its sandbox and its variables."""
