"""Learns hints from a user's examples."""
