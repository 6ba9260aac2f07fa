"""From a card or board and its template to a face."""
