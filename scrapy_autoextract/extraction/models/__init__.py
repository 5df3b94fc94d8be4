"""The trained models and the word lists, and the code that loads them."""
