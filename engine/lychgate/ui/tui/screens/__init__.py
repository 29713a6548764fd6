"""The app's screens. `base.py` defines their shared classes and key bindings."""
