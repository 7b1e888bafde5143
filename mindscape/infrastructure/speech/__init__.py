"""Audio: its spool, its decoding, and the models that listen to it."""
