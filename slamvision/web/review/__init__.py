"""The page on which people check the labels of a dataset."""
