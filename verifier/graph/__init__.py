"""The one graph model that every format is read into. It knows no format and no rule."""
