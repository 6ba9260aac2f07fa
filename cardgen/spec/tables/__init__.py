"""Tables in every format, to rows with names, counts and ids."""
