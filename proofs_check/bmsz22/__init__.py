"""Blum, Montasser, Shakhnarovich and Zhang, "Boosting Barely Robust Learners", 2022.

V is U⁻¹(U). U is any relation unless a premise says more, and ⊥ is an error in every risk.
"""
