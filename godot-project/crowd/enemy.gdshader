shader_type canvas_item;

// The crowd gives each instance its speed, the phase of its walk and a random number.
void vertex() {
	float waddle = sin(INSTANCE_CUSTOM.y * TAU) * min(INSTANCE_CUSTOM.x / 40.0, 1.0);
	VERTEX *= vec2(1.0 + 0.15 * waddle, 1.0 - 0.15 * waddle);
	COLOR.rgb *= mix(0.7, 1.0, INSTANCE_CUSTOM.z);
}
