"""What the user asks for: settings, start URLs and their secrets."""
