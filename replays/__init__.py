"""The replay format, the store, playback and tallies."""
