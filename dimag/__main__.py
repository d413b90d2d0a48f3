from dimag.cli.entry import main

main()
