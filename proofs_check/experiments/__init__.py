"""The linear SVM experiments of BMSZ22, Section 6, scored against an exact adversary.

Run `python -m proofs_check.experiments`. scikit-learn and mlxtend are an extra, so the functions
that need them import them: every module here loads on a default install.
"""
