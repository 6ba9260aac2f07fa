"""`print-guide.pdf`: what is in the kit, and how to print it and put it together."""
