"""The party: its model, file format, editing and random generation."""
