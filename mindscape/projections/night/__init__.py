"""What the nights have done."""
