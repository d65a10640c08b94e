"""What a laboratory would write in place of Residua, with the usual Python libraries."""
