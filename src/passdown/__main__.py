from passdown.cli import main

main()
