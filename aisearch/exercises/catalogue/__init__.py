"""The course's exercises, a module for each lesson. The registry loads them all."""
