"""`risk`: how well Ghorbani's RF and NT models learn a polynomial, beside what the theorems predict."""
