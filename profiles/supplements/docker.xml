<stackable version="1" agents="ocf:heartbeat:docker ocf:heartbeat:docker-compose">
  <needs kind="docker-daemon" soft="true" verb="runs its containers in the Docker daemon"/>
</stackable>
