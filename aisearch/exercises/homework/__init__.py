"""A teacher's own homework, from its folder to the hand-out."""
