"""What each screen does and shows, as plain data. The window and the terminal only draw it and pass on keys."""
