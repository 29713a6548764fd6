"""Dice notation, playing cards, random sources and exact enumeration of outcomes."""
