"""Other people's bots: loading them, their versions, the protocol, and hosting them."""
