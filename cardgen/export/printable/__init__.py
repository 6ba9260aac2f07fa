"""What is printed at home: card sheets, board tiles, the print guide, tuck boxes and the calibration sheet."""
