"""Where requests may go, when, and with which credentials."""
