"""Replaying a trace: the player, the frames and their narration."""
