"""`--to tts`: the whole game as a saved object for Tabletop Simulator."""
