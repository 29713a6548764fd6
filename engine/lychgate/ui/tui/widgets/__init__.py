"""The app's custom widgets."""
