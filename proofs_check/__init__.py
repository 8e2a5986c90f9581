"""The papers' statements as claims, written on the public interface of finite_robust alone."""
