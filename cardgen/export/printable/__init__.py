"""What is printed at home: card sheets, board tiles, the print guide, the rulebook, boxes and the calibration sheet."""
