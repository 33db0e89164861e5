"""Running a student's own code safely, and seeing what its search does."""
