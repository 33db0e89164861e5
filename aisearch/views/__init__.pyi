from .display import View as View
from .drawing import draw as draw
from .figures import figure as figure
from .markup import Picture as Picture
from .source import show_source as show_source
from .states import draw_state as draw_state
