"""Montasser, Hanneke and Srebro, "Reducing Adversarially Robust Learning to Non-Robust PAC
Learning", 2020.

vc* is the dual VC dimension, and Φ_d(n) = Σ_{i≤d} C(n, i).
"""
