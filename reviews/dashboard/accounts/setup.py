def first_account_path() -> str | None:
    return None
