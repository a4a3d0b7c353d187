"""What any program needs: files, folders, downloads, limits and progress."""
