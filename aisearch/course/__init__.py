"""The lessons as files: a student's copies, and the course as a static site."""
