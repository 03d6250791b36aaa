"""Operations on whole messages, one to a module."""
