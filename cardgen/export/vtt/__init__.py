"""`--to vtt`: the whole game as one file for VirtualTabletop.io."""
