"""What a state machine's module is made of."""
