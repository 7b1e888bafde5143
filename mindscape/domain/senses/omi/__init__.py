"""What an Omi wearable sends, and how its versions of one utterance are told apart."""
