from model_server.cli.main import main

main()
