"""The owner's standing orders: reading .control/policy.yaml, and ruling by it."""
