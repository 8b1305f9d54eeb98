"""The colours of pictures."""

INK, MUTED, FAINT, OUTLINE, PAPER = "#1c2733", "#5b6876", "#e3e8ed", "#b4bec8", "#ffffff"
BLUE, PALE_BLUE = "#1f6fb2", "#e8f1fa"
# Each is dark enough to read as small text on white.
COLOURS = (BLUE, "#c8500a", "#0b8162", "#9b3f9b", "#8f6f00", "#c22a4e", "#4b46b8", "#4d5b68")
