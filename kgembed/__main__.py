from kgembed.cli import main

main()
