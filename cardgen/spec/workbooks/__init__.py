"""XLSX and ODS to lines of cells, as their designer sees them."""
